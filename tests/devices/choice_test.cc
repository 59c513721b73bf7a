// The order of the automatic choice, on a computer that is made up.
#include <gmock/gmock.h>

#include <algorithm>

#include "engine/device_choice.h"
#include "gpu/device.h"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::ThrowsMessage;
using enum DeviceKind;

enum class Flaw { kNone, kTooOld, kDoesNotOpen, kScoresWrongly, kFailsItsTrial };
using enum Flaw;

constexpr double kRateOfCpu = 100;
constexpr int64_t kFrame = int64_t{1920} * 1080;

struct Card {
  std::string backend;
  DeviceKind kind = kDiscrete;
  Flaw flaw = kNone;
  double rate = 0;
};

class MadeUpDevice final : public gpu::Device {
 public:
  explicit MadeUpDevice(DeviceInfo info) : info_(std::move(info)) {}
  const DeviceInfo& info() const override { return info_; }
  std::unique_ptr<gpu::Buffer> allocate(size_t /*bytes*/, gpu::Memory /*memory*/) override { return nullptr; }
  std::unique_ptr<gpu::Lane> make_lane() override { return nullptr; }
  const gpu::Kernel& load(const gpu::KernelSet& /*set*/, std::string_view /*variant*/) override {
    throw std::logic_error("it has no kernels");
  }

 private:
  DeviceInfo info_;
};

// A card's name is its place in the list.
class Choice : public testing::Test {
 protected:
  std::string choose(std::vector<Card> cards, const Workload& workload = {}) {
    return name_of(choose_device(machine(std::move(cards)), workload, backend_names(), sink()));
  }

  std::vector<std::string> choose_gpus(std::vector<Card> cards, const std::vector<int>& indices) {
    std::vector<std::string> names;
    for (const DeviceHandle& device :
         lockstep::choose_gpus(machine(std::move(cards)), indices, backend_names(), sink()))
      names.push_back(name_of(device));
    return names;
  }

  std::vector<Diagnostic> said;
  std::vector<std::string> listed;
  std::vector<std::string> timed;

 private:
  static std::string name_of(const DeviceHandle& device) { return device ? device->info().name : "cpu"; }

  WarningSink sink() {
    return [this](const Diagnostic& diagnostic) { said.push_back(diagnostic); };
  }

  const Card& card(const DeviceInfo& info) const { return cards_.at(std::stoi(info.name)); }

  void fail_if(const DeviceInfo& info, Flaw flaw, std::errc code) const {
    if (card(info).flaw == flaw) throw Error(code, "the flaw of " + info.name);
  }

  std::vector<DeviceInfo> list(std::string_view backend) {
    listed.emplace_back(backend);
    std::vector<DeviceInfo> infos;
    for (size_t i = 0; i < cards_.size(); ++i) {
      if (cards_[i].backend == backend)
        infos.push_back(
            {cards_[i].backend, static_cast<int>(infos.size()), std::to_string(i), cards_[i].kind});
    }
    return infos;
  }

  Machine machine(std::vector<Card> cards) {
    cards_ = std::move(cards);
    said.clear();
    listed.clear();
    timed.clear();
    return {.list = [this](std::string_view backend) { return list(backend); },
            .open =
                [this](const DeviceInfo& info) {
                  fail_if(info, kTooOld, std::errc::no_such_device);
                  fail_if(info, kDoesNotOpen, std::errc::not_enough_memory);
                  return std::make_shared<MadeUpDevice>(info);
                },
            .check =
                [this](const DeviceHandle& device) {
                  fail_if(device->info(), kScoresWrongly, std::errc::io_error);
                },
            .frames_per_second =
                [this](const DeviceHandle& device, unsigned threads) {
                  timed.push_back(name_of(device));
                  if (!device) return kRateOfCpu * threads;
                  fail_if(device->info(), kFailsItsTrial, std::errc::io_error);
                  return card(device->info()).rate;
                }};
  }

  std::vector<Card> cards_;
};

template <class Text>
auto says(Severity severity, const char* code, const Text& text) {
  return AllOf(Field(&Diagnostic::severity, severity), Field(&Diagnostic::code, code),
               Field(&Diagnostic::message, text));
}

TEST_F(Choice, TheFirstSoundGpuEndsTheSearch) {
  EXPECT_EQ(choose({{"cuda"}, {"vulkan"}}), "0");
  EXPECT_THAT(listed, ElementsAre("cuda"));
  EXPECT_THAT(said, IsEmpty());
  EXPECT_THAT(timed, IsEmpty());
}

TEST_F(Choice, EachFailureLeadsToTheNextDeviceAndThenTheNextBackEnd) {
  EXPECT_EQ(choose({{"cuda", kDiscrete, kScoresWrongly}, {"cuda"}, {"vulkan"}}), "1");
  EXPECT_EQ(choose({{"cuda", kDiscrete, kTooOld},
                    {"vulkan", kDiscrete, kScoresWrongly},
                    {"sycl", kDiscrete, kDoesNotOpen},
                    {"hip"}}),
            "3");
  EXPECT_THAT(said,
              ElementsAre(says(Severity::kNote, "device_unsupported",
                               AllOf(HasSubstr("so hip 3 is used: the flaw of 0"), Not(HasSubstr("report")))),
                          says(Severity::kWarning, "self_check_failed",
                               HasSubstr("so hip 3 is used: the flaw of 1. Please report")),
                          says(Severity::kWarning, "device_passed_over",
                               HasSubstr("so hip 3 is used: the flaw of 2"))));
}

TEST_F(Choice, TheCpuComesBeforeSoftwareAndMetal) {
  EXPECT_EQ(choose({{"cuda", kDiscrete, kTooOld},
                    {"vulkan", kSoftware, kNone, 1e9},
                    {"metal", kIntegrated, kNone, 1e9}}),
            "cpu");
  EXPECT_THAT(said, ElementsAre(Field(&Diagnostic::message, HasSubstr("so the CPU is used"))));
  EXPECT_THAT(timed, IsEmpty());
}

TEST_F(Choice, AnIntegratedGpuMustBeatTheRunsThreads) {
  const Card card{"vulkan", kIntegrated, kNone, 2.5 * kRateOfCpu};
  EXPECT_EQ(choose({card}, {.threads = 2}), "0");
  EXPECT_EQ(choose({card}, {.threads = 3}), "cpu");
  EXPECT_THAT(said, IsEmpty());
}

TEST_F(Choice, ADiscreteGpuOfAnyBackEndComesBeforeAnIntegratedOne) {
  EXPECT_EQ(choose({{"vulkan", kIntegrated, kNone, 1e9}, {"hip"}}), "1");
  EXPECT_EQ(choose({{"vulkan", kIntegrated, kNone, 1e9}, {"hip", kDiscrete, kTooOld}}), "0");
}

TEST_F(Choice, OneFinishedTrialDecides) {
  const Card fast{"sycl", kIntegrated, kNone, 1e9};
  EXPECT_EQ(choose({{"vulkan", kIntegrated, kNone, 1}, fast}), "cpu");
  EXPECT_THAT(timed, ElementsAre("0", "cpu"));
  EXPECT_EQ(choose({{"vulkan", kIntegrated, kScoresWrongly, 1e9}, fast}), "1");
  EXPECT_THAT(timed, ElementsAre("1", "cpu"));
  EXPECT_EQ(choose({{"vulkan", kIntegrated, kFailsItsTrial}, fast}), "1");
  EXPECT_THAT(said, ElementsAre(Field(&Diagnostic::code, "device_passed_over")));
}

TEST_F(Choice, AJobMustRepayAStartAndATrial) {
  EXPECT_EQ(choose({{"cuda"}}, {.samples = 399 * kFrame, .threads = 4}), "cpu");
  EXPECT_THAT(listed, IsEmpty());
  EXPECT_EQ(choose({{"cuda"}}, {.samples = 400 * kFrame, .threads = 4}), "0");
  const Card integrated{"vulkan", kIntegrated, kNone, 1e9};
  EXPECT_EQ(choose({integrated}, {.samples = 7999 * kFrame, .threads = 4}), "cpu");
  EXPECT_THAT(timed, IsEmpty());
  EXPECT_EQ(choose({integrated}, {.samples = 8000 * kFrame, .threads = 4}), "0");
}

TEST_F(Choice, AllTakesTheSoundGpusOfTheFirstBackEndThatHasAny) {
  const Card old{"cuda", kDiscrete, kTooOld};
  EXPECT_THAT(choose_gpus({old, {"cuda"}, {"cuda"}, {"vulkan"}}, {}), ElementsAre("1", "2"));
  EXPECT_THAT(said, ElementsAre(Field(&Diagnostic::code, "device_unsupported")));
  EXPECT_THAT(choose_gpus({old, old, {"vulkan"}, {"vulkan", kIntegrated}, {"vulkan", kSoftware}}, {}),
              ElementsAre("2", "3"));
}

TEST_F(Choice, AListNeedsEveryGpuInOneBackEnd) {
  EXPECT_THAT(choose_gpus({{"cuda", kDiscrete, kScoresWrongly}, {"cuda"}, {"vulkan"}, {"vulkan"}}, {1, 0}),
              ElementsAre("3", "2"));
  EXPECT_THAT(choose_gpus({{"cuda"}, {"vulkan"}, {"vulkan"}}, {0, 1}), ElementsAre("1", "2"));
}

TEST_F(Choice, WhoeverAsksForAGpuNeverGetsTheCpu) {
  const std::vector<Card> cards{
      {"cuda", kDiscrete, kTooOld}, {"vulkan", kDiscrete, kScoresWrongly}, {"vulkan", kSoftware}};
  EXPECT_THAT([&] { choose_gpus(cards, {}); },
              ThrowsMessage<Error>("--device all: cuda 0 cannot be used: the flaw of 0; vulkan 0 failed its "
                                   "self-check: the flaw of 1"));
  EXPECT_THAT([&] { choose_gpus(cards, {1}); },
              ThrowsMessage<Error>(HasSubstr("--device 1: no allowed back end")));
}

}  // namespace
}  // namespace lockstep::test
