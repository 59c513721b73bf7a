#include "app/job/sessions.h"

#include <algorithm>
#include <cmath>

#include "app/job/messages.h"
#include "core/arithmetic.h"
#include "core/usage_error.h"
#include "engine/steps.h"
#include "gpu/program.h"

namespace lockstep::job {
namespace {

using video::SourceInfo;

constexpr int kMostSessions = 64;
constexpr double kSamplesOf1080p = 1920 * 1080;

double samples_of(const Format& format) { return static_cast<double>(format.width) * format.height; }

std::vector<const SourceInfo*> videos_of(const SessionRequest& request) {
  std::vector<const SourceInfo*> videos{&request.pairs.front()->reference()};
  for (const video::VideoPair* pair : request.pairs) videos.push_back(&pair->distorted());
  return videos;
}

// Returns the reason why a session could not start in the middle of the videos, or nothing if none is known.
std::string_view obstacle_to_segments(const SessionRequest& request) {
  if (std::ranges::any_of(videos_of(request), &SourceInfo::in_memory)) return "the frames come from memory";
  // Error concealment borrows from frames before the last key frame, so its result depends on where decoding
  // starts.
  if (request.settings.input.allow_decode_errors) return "--allow_decode_errors is given";
  for (const video::VideoPair* pair : request.pairs) {
    if (pair->piped()) return "a video comes through a pipe";
    for (const video::Side side : {video::Side::kReference, video::Side::kDistorted}) {
      if (pair->recipe(side).deinterlacing != video::Deinterlacing::kNone) return "a video is deinterlaced";
    }
  }
  return {};
}

// Estimates the GPU memory that one session's decoders take. The constant was measured with NVDEC.
double bytes_for_decoding(const Unit& unit, std::span<const SourceInfo* const> videos) {
  constexpr double kBytesPerDecoder = 13e6;
  double bytes = 0;
  for (const SourceInfo* video : videos) {
    if (unit.decoders->engines(*video) > 0)
      bytes += kBytesPerDecoder + video->frames_in_decoder *
                                      static_cast<double>(PictureLayout(video->format, /*planes=*/3).bytes);
  }
  return bytes;
}

double bytes_for_scoring(const Plan& plan, const Unit& unit) {
  gpu::Resources resources(*unit.device);
  for (const Plan::Steps::Measurement& measurement : plan.steps().measurements)
    measurement.pass->on_gpu(resources);
  const size_t pictures = plan.steps().sources.size() * PictureLayout(plan.format(), plan.planes()).bytes;
  const size_t scratch = resources.bytes(gpu::Region::kScratch) + resources.bytes(gpu::Region::kZeroed);
  // Beside the frames in flight, one more is being converted, and temporal metrics may keep earlier ones.
  return static_cast<double>(std::max(plan.lead_in() - 1, 1) * pictures +
                             video::kSessionFramesInFlight * (pictures + scratch));
}

// Returns how much GPU memory the sessions may take. With the driver's own share, a job stays under 2 GB at
// 1080p and under 4 GB at 2160p.
double memory_budget(const Unit& unit, const Format& format) {
  constexpr double kShareOfFree = 0.6;
  const double wanted = samples_of(format) > 2 * kSamplesOf1080p ? 3.35e9 : 1.35e9;
  return std::min(wanted, kShareOfFree * static_cast<double>(unit.decoders->free_bytes()));
}

// Returns the amount of work, in frames of 1080p. A video of unknown length is taken to be long.
double length_of(const SessionRequest& request) {
  const video::VideoPair& pair = *request.pairs.front();
  const uint64_t end = pair.expected_pairs().value_or(video::kMaxFrames);
  const uint64_t pairs = end - std::min<uint64_t>(end, request.settings.chunk_start.value_or(0));
  return static_cast<double>(pairs) * std::max(samples_of(pair.reference().format) / kSamplesOf1080p, 0.25);
}

// Returns how many hardware decoders can work on the videos at once. It is 0 if any video is decoded in
// software, since that already uses all cores.
int count_engines(const video::SessionPlan& session, const SessionRequest& request) {
  const auto is_filtered = [](const video::VideoPair* pair) {
    return pair->conversions.reference.filtered || pair->conversions.distorted.filtered;
  };
  if (!session.destination.decoders || !session.destination.convert_on_device || request.threads < 2 ||
      std::ranges::any_of(request.pairs, is_filtered))
    return 0;
  int engines = kMostSessions;
  for (const SourceInfo* video : videos_of(request)) {
    if (video->kind == video::Kind::kDecoded)
      engines = std::min(engines, session.destination.decoders->engines(*video));
  }
  return engines;
}

struct Share {
  int sessions = 1;
  bool one_more_in_software = false;
};

// Gives each of the GPU's decoders a session, as far as its memory and the length of the videos warrant.
Share automatic_share(const Unit& unit, const video::SessionPlan& session, const SessionRequest& request) {
  const int engines = count_engines(session, request);
  if (engines == 0) return {};
  const std::vector<const SourceInfo*> videos = videos_of(request);
  const auto groups = static_cast<double>(request.groups);

  // The driver opens decoders one after the other, and each takes as long as decoding this many frames.
  constexpr double kFramesPerOpening = 35;
  const double worthwhile =
      std::sqrt(length_of(request) / (kFramesPerOpening * static_cast<double>(videos.size())));
  const double budget = memory_budget(unit, session.plan->format()) / groups;
  const double scoring = bytes_for_scoring(session.plan.value(), unit);
  const double each = scoring + bytes_for_decoding(unit, videos);
  const int sessions =
      std::max(static_cast<int>(std::min({engines / groups, worthwhile / groups, budget / each})), 1);

  // An extra session in software is added only on GPUs with few decoders. A dozen idle cores decode about
  // half as fast as one hardware decoder, so beside many of those they gain only a few percent.
  constexpr int kMostEngines = 3;
  constexpr unsigned kLeastThreads = 8;
  constexpr double kLeastFramesPerSession = 1000;
  return {sessions, engines <= kMostEngines && request.threads >= kLeastThreads && request.groups == 1 &&
                        sessions * each + scoring <= budget &&
                        request.settings.input.hardware_decoding == video::HardwareDecoding::kAuto &&
                        length_of(request) >= kLeastFramesPerSession * (sessions + 1)};
}

}  // namespace

std::vector<video::SessionPlan> plan_sessions(std::span<const Unit> units, const LadderPlan& plan,
                                              const SessionRequest& request) {
  const std::optional<int> asked = request.settings.input.sessions;
  if (asked && (*asked < 1 || *asked > kMostSessions)) fail_usage(kSessionsOutOfRange, *asked, kMostSessions);
  if (const std::string_view obstacle = obstacle_to_segments(request); !obstacle.empty()) {
    if (units.size() > 1 || asked > 1) request.pairs.front()->report(diagnose(kOneSession, obstacle));
    return {};
  }
  std::vector<video::SessionPlan> of_units;
  std::vector<Share> shares;
  for (const Unit& unit : units) {
    const Plan own = plan.moved(units.front().device, unit.device);
    of_units.push_back({destination_on(unit, own, request.settings), own});
    shares.push_back(asked ? Share{*asked} : automatic_share(unit, of_units.back(), request));
  }
  // The units take turns, so that each keeps some sessions if memory runs short.
  std::vector<video::SessionPlan> sessions;
  for (int round = 0; round < std::ranges::max(shares, {}, &Share::sessions).sessions; ++round) {
    for (size_t i = 0; i < units.size(); ++i) {
      if (round < shares[i].sessions) sessions.push_back(of_units[i]);
    }
  }
  if (shares.front().one_more_in_software) {
    video::SessionPlan& software = sessions.emplace_back(of_units.front());
    software.destination.decoders = nullptr;
    software.uses_idle_cores = true;
  }
  for (video::SessionPlan& session : sessions)
    session.threads = divide_up<size_t>(request.threads, sessions.size());
  return sessions;
}

std::string describe(const video::SessionPlan& session) {
  const DeviceHandle& device = session.destination.device;
  return fmt::format(
      "{}{}", device ? fmt::format("{} {}", device_info(*device).backend, device_info(*device).index) : "cpu",
      session.destination.decoders ? " with its decoders" : "");
}

}  // namespace lockstep::job
