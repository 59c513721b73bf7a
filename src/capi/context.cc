#include "capi/context.h"

#include <algorithm>
#include <cstdio>
#include <limits>
#include <utility>

#include "core/os/output_file.h"
#include "engine/pace.h"
#include "engine/steps.h"

namespace lockstep::capi {
namespace {

constexpr uint32_t kLastIndex = std::numeric_limits<uint32_t>::max();

void check_alike(const Format& reference, const Format& distorted, uint32_t index) {
  if (reference == distorted) return;
  fail("frame {}: the reference picture is {}, but the distorted one is {}", index, reference.describe(),
       distorted.describe());
}

// The rules are libvmaf's: "-" is a file's name, a client may hold the file open, and a bad path gives
// -EINVAL.
OutputFile open_log(std::string_view path) {
  try {
    return {std::string(path == "-" ? "./-" : path), "log", OutputFile::Way::kInPlace};
  } catch (const Error& error) {
    fail("{}", error.what());
  }
}

Picture luma_of(const Picture& picture) {
  Format format = picture.format();
  format.chroma = Chroma::k400;
  return {format, {picture.plane(0)}, std::make_shared<Picture>(picture), picture.block()};
}

template <class Supply>
VmafPicture fetch_from(std::mutex& mutex, const std::shared_ptr<Supply>& current) {
  const std::shared_ptr<Supply> supply = [&] {
    const std::scoped_lock lock(mutex);
    return current;
  }();
  if (!supply) fail("no pictures have been preallocated");
  return lend(supply->fetch());
}

}  // namespace

Context::Context(const VmafConfiguration& configuration)
    : configuration_(configuration),
      logger_(configuration.log_level),
      backend_(configuration, logger_.warnings()),
      features_(logger_.warnings()),
      store_(logger_.warnings()) {}

Context::~Context() {
  const std::scoped_lock lock(supplies_mutex_);
  if (host_supply_) host_supply_->close();
}

void Context::attach(DeviceHandle device, std::any link) {
  if (plan_ || device_supply_) fail("a GPU must be attached before any picture is set up or read");
  backend_.attach(std::move(device));
  link_ = std::move(link);
}

void Context::request(const std::function<void(Features&)>& add) {
  Features extended = features_;
  add(extended);
  if ((plan_ || flushed_) && (extended.requests() != features_.requests() ||
                              extended.conversion_target() != features_.conversion_target())) {
    fail("models and features must be registered before the first picture");
  }
  features_ = std::move(extended);
  watch_chroma_if_read();
}

void Context::set_colours(const ColourSpace& reference, const ColourSpace& distorted) {
  if (plan_) fail("colours must be set before the first picture");
  colours_ = {reference, distorted};
}

void Context::preallocate(const Format& format, unsigned count) {
  if (count == 0) fail("a pool needs at least one picture");
  auto supply = std::make_shared<HostSupply>(format, count, backend_.open_default());
  const std::scoped_lock lock(supplies_mutex_);
  if (host_supply_) host_supply_->close();
  host_supply_ = std::move(supply);
}

VmafPicture Context::fetch() { return fetch_from(supplies_mutex_, host_supply_); }

void Context::preallocate_for_device(const Format& format, DeviceSupply::Kind kind) {
  if (!backend_.attached()) fail("a GPU's state must be imported before its pictures are preallocated");
  const std::scoped_lock lock(supplies_mutex_);
  device_supply_ = std::make_shared<DeviceSupply>(format, kind, backend_.attached());
  watch_chroma_if_read();
}

VmafPicture Context::fetch_for_device() { return fetch_from(supplies_mutex_, device_supply_); }

void Context::watch_chroma_if_read() {
  if (device_supply_ && reads_chroma(device_supply_->format())) device_supply_->watch_chroma();
}

void Context::start(const Format& format, const Format& distorted) {
  plan_.emplace(
      features_, format,
      PlanSettings{.device = backend_.open_trusted(features_, format),
                   .subsample = configuration_.n_subsample,
                   .cpumask = configuration_.cpumask,
                   .warn = logger_.warnings(),
                   .colours = colours_,
                   .distorted_formats = {distorted},
                   .open_backend = [&](std::string_view name) { return backend_.open_named(name); }});
  scorer_.emplace(*plan_, store_.table(), ScorerSettings{.threads = configuration_.n_threads});
  cleaner_.reset();
  if (caller_sets_pace(*plan_)) cleaner_.emplace(format);
  store_.follow(*plan_);
  log_placements();
  started_ = Clock::now();
}

int Context::expect(const Format& format, const Format& distorted, uint32_t index) {
  check_alike(format, distorted, index);
  if (flushed_) fail("frame {} comes after the flush; a new stream needs a new context", index);
  try {
    if (!plan_) start(format, format);
  } catch (...) {
    scorer_.reset();
    plan_.reset();
    throw;
  }
  if (format != plan_->format()) {
    fail("frame {} is {}, but the first was {}", index, format.describe(), plan_->format().describe());
  }
  return plan_->planes();
}

void Context::log_placements() const {
  for (const Placement& placement : plan_->placements()) {
    const bool is_notable = placement.backend != "cpu" || backend_.environment_has_chosen();
    logger_.log(is_notable ? VMAF_LOG_LEVEL_INFO : VMAF_LOG_LEVEL_DEBUG,
                fmt::format("{}: {} {}", placement.metric, placement.backend, placement.unit));
  }
}

void Context::push(uint32_t index, const Picture& reference, const Picture& distorted) {
  // A picture of another format is left for the Scorer to refuse.
  if (reference.format() == plan_->format() && device_supply_ &&
      device_supply_->lacks_chroma(reference, distorted)) {
    fail(
        "frame {}: a metric reads chroma, but only luma was copied into the device pictures, as FFmpeg's "
        "own libvmaf_cuda filter does. Use Lockstep's version of that filter, or the libvmaf filter with "
        "VMAF_BACKEND=cuda, or only luma metrics, such as psnr with enable_chroma=false",
        index);
  }
  if (cleaner_) cleaner_->clean_spares();
  store_.check_not_imported(index);
  scorer_->push(index, reference, distorted);
}

void Context::read(VmafPicture& reference, VmafPicture& distorted, uint32_t index) {
  const Picture first = picture_of(reference, "reference");
  read(first, picture_of(distorted, "distorted"), index);
  end_loan(reference);
  end_loan(distorted);
}

void Context::read(const Picture& first, const Picture& second, uint32_t index) {
  if (flushed_) fail("frame {} comes after the flush; a new stream needs a new context", index);
  if (!features_.conversion_target()) check_alike(first.format(), second.format(), index);
  if (first.on_host() != second.on_host())
    fail("frame {}: only one picture of the pair is in device memory", index);

  try {
    if (!plan_) start(first.format(), second.format());
    push(index, first, second);
  } catch (...) {
    // If the first pair is refused, its format must not bind later pairs.
    if (pairs_ == 0) {
      scorer_.reset();
      plan_.reset();
    }
    throw;
  }
  ++pairs_;
}

void Context::read_luma(const Picture& first, const Picture& second, uint32_t index) {
  Format coloured = first.format();
  coloured.chroma = Chroma::k420;
  if (reads_chroma(coloured)) {
    fail(
        "frame {}: a metric reads chroma, but only luma was imported. Import chroma too, or use only luma "
        "metrics, such as psnr with enable_chroma=false",
        index);
  }
  read(luma_of(first), luma_of(second), index);
}

bool Context::reads_chroma(const Format& format) const {
  if (plan_) return plan_->planes() > 1;
  if (features_.conversion_target()) return true;
  try {
    const auto stay_on_cpu = [](std::string_view /*backend*/) { return DeviceHandle(); };
    return Plan(features_, format, {.open_backend = stay_on_cpu}).planes() > 1;
  } catch (const Error&) {
    // The same error is reported when the first picture is read.
    return false;
  }
}

// A run on a GPU predicts on several threads whatever n_threads says, just as it copies pictures on threads
// of its own.
unsigned Context::prediction_threads() const {
  constexpr unsigned kBesideGpu = 6;
  const auto is_on_gpu = [](const Placement& placement) { return placement.backend != "cpu"; };
  const bool uses_gpu = plan_ && std::ranges::any_of(plan_->placements(), is_on_gpu);
  const unsigned wanted = std::max(configuration_.n_threads, uses_gpu ? kBesideGpu : 0);
  return wanted > 1 ? std::min(wanted, usable_cores()) : 0;
}

void Context::flush() {
  if (flushed_) fail("the stream has been flushed already");
  if (scorer_) scorer_->flush();
  guard_();
  flushed_ = Clock::now();
  log_clip_scores();
}

// Scores of the whole clip are logged, because FFmpeg's filters print only the models' scores, and would pool
// these wrongly.
void Context::log_clip_scores() {
  if (!plan_) return;
  for (const auto& column : plan_->steps().columns) {
    const std::string& name = column.names.log_name;
    if (const std::optional<double> score = aggregate(column.clip_score, 0, kLastIndex))
      logger_.log(VMAF_LOG_LEVEL_INFO,
                  fmt::format("{}: {:f} ({})", name, *score, store_.table().conditions().at(name)));
  }
}

std::optional<double> Context::aggregate(std::string_view name, uint32_t first, uint32_t last) {
  for (const auto& [known, value] : store_.table().aggregates()) {
    if (known != name) continue;
    if (first > 0 || uint64_t{last} + 1 < pairs_)
      fail("{} is a score of the whole clip, so ask for the frames 0 to {}", name, pairs_ - 1);
    return value;
  }
  return std::nullopt;
}

void Context::import(std::string_view name, uint32_t index, double value) {
  // Waiting for other names would stall a client that imports a score with every frame.
  (store_.is_computed(name) ? scores(index) : store_).import(name, index, value);
}

ScoreStore& Context::scores(uint32_t last) {
  if (scorer_) scorer_->wait_for(last);
  guard_();
  return store_;
}

bool Context::may_be_pending(uint32_t index) const {
  return scorer_ && !flushed_ && index + uint64_t{1} >= pairs_;
}

void Context::write(const char* path, LogFormat format, const Precision& precision) {
  const ScoreTable& table = scores(kLastIndex).table();
  LogSettings settings{
      .format = format, .precision = precision, .pooled = range(0, kLastIndex), .skip_holes = true};
  if (pairs_ > 0) {
    const std::chrono::duration<double> elapsed = flushed_.value_or(Clock::now()) - started_;
    settings.width = plan_->format().width;
    settings.height = plan_->format().height;
    settings.fps = static_cast<double>(pairs_) / elapsed.count();
    settings.pooled.last = pairs_ - 1;
    settings.skip_holes = false;
  }

  open_log(path).write([&](std::FILE* file) { write_log(file, table, settings); });
}

}  // namespace lockstep::capi
