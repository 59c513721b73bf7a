#include <algorithm>
#include <cmath>
#include <filesystem>
#include <pugixml.hpp>
#include <utility>

#include "core/fail.h"
#include "core/parse_exactly.h"
#include "core/trimmed.h"
#include "video/playlist/formats.h"
#include "video/playlist/messages.h"

namespace lockstep::playlist {
namespace {

using Node = pugi::xml_node;

// Some writers give the elements a prefix, as in <mpd:Period>.
void drop_prefixes(pugi::xml_document& document) {
  struct Walker : pugi::xml_tree_walker {
    bool for_each(Node& node) override {
      const std::string name = node.name();
      if (const size_t colon = name.find(':'); colon != std::string::npos) node.set_name(&name[colon + 1]);
      return true;
    }
  } walker;
  document.traverse(walker);
}

// Each look-up of a setting passes over the children of these elements, so the work grows as their square.
void check_breadth(const std::string& path, Node parent) {
  constexpr ptrdiff_t kMaxChildren = 4096;
  if (std::distance(parent.begin(), parent.end()) > kMaxChildren)
    fail(kPlaylistTooLarge, path, kMaxChildren, fmt::format("elements in one {}", parent.name()));
}

void check_breadths(const std::string& path, Node mpd) {
  check_breadth(path, mpd);
  for (const Node period : mpd.children("Period")) {
    check_breadth(path, period);
    for (const Node set : period.children("AdaptationSet")) {
      check_breadth(path, set);
      for (const Node representation : set.children("Representation")) check_breadth(path, representation);
    }
  }
}

// A representation inherits from its adaptation set and its period.
template <class Find>
auto inherited(Node representation, const Find& find) {
  for (Node node = representation; !node.empty(); node = node.parent()) {
    if (const auto found = find(node); !found.empty()) return found;
  }
  return decltype(find(representation))();
}

pugi::xml_attribute inherited_attribute(Node representation, const char* name) {
  return inherited(representation, [&](Node node) { return node.attribute(name); });
}

// Trick-play tracks have only some of the frames.
bool is_video(Node representation) {
  const std::string_view type = inherited_attribute(representation, "mimeType").value();
  const Node trick_play = inherited(representation, [](Node node) {
    return node.find_child_by_attribute("EssentialProperty", "schemeIdUri",
                                        "http://dashif.org/guidelines/trickmode");
  });
  return trick_play.empty() &&
         (type.starts_with("video/") ||
          inherited_attribute(representation, "contentType").value() == std::string_view("video"));
}

std::vector<Node> videos_of(Node period) {
  std::vector<Node> videos;
  for (const Node set : period.children("AdaptationSet")) {
    for (const Node representation : set.children("Representation")) {
      if (is_video(representation)) videos.push_back(representation);
    }
  }
  return videos;
}

// Returns the seconds of an xs:duration such as PT1M30.5S. Years and months have no fixed length, and must be
// 0.
std::optional<double> seconds_of(pugi::xml_attribute duration) {
  std::string_view text = trimmed(duration.value());
  if (!text.starts_with('P')) return std::nullopt;
  text.remove_prefix(1);
  double seconds = 0;
  bool in_time = false;
  while (!text.empty()) {
    const size_t unit = text.find_first_of("YMDTHS");
    if (unit == std::string_view::npos) return std::nullopt;
    const char letter = text[unit];
    const std::optional<double> count = parse_exactly<double>(text.substr(0, unit));
    text.remove_prefix(unit + 1);
    in_time |= letter == 'T';
    if (letter == 'T') continue;
    const int length = letter == 'D' ? 86400 : letter == 'H' ? 3600 : letter == 'S' ? 1 : in_time ? 60 : 0;
    if (!count || !(*count >= 0) || (length == 0 && *count != 0)) return std::nullopt;
    seconds += *count * length;
  }
  return seconds;
}

std::optional<double> length_of(Node period) {
  if (const auto stated = seconds_of(period.attribute("duration"))) return stated;
  double start = 0;
  for (const Node each : period.parent().children("Period")) {
    start = seconds_of(each.attribute("start")).value_or(start);
    if (each == period) break;
    start += seconds_of(each.attribute("duration")).value_or(0);
  }
  const Node next = period.next_sibling("Period");
  const std::optional<double> end = seconds_of(
      next.empty() ? period.parent().attribute("mediaPresentationDuration") : next.attribute("start"));
  return end ? std::optional(*end - start) : std::nullopt;
}

std::string join_uri(std::string_view base, std::string_view uri) {
  if (uri.empty()) return std::string(base);
  if (is_url(uri) || uri.starts_with('/')) return std::string(uri);
  return fmt::format("{}{}", base.substr(0, base.rfind('/') + 1), uri);
}

std::string base_uri(Node node) {
  return node.empty() ? "" : join_uri(base_uri(node.parent()), trimmed(node.child_value("BaseURL")));
}

bool is_absent(const Segment& segment) {
  std::error_code unreadable;
  return !std::filesystem::exists(segment.path, unreadable);
}

// Lists the segments of one representation in one period.
class SegmentLister {
 public:
  SegmentLister(const std::string& path, Folder& folder, Node representation)
      : path_(path), folder_(folder), representation_(representation), base_(base_uri(representation)) {}

  Period list() {
    if (!inherited(representation_, [](Node node) { return node.child("ContentProtection"); }).empty())
      fail(kEncryptedPlaylist, path_);
    const Node addressing = inherited(representation_, [](Node node) {
      return node.find_child(
          [](Node child) { return std::string_view(child.name()).starts_with("Segment"); });
    });
    kind_ = addressing.name();
    if (kind_ == "SegmentTemplate") {
      list_template();
    } else if (kind_ == "SegmentList") {
      list_urls(addressing);
    } else if (!base_.empty()) {
      add(segment(""));
    }
    if (period_.segments.empty()) refuse("a representation has no segments");
    return std::move(period_);
  }

  // These are valid after list() has been called.
  const AbsentEnd& absent_end() const { return absent_end_; }
  double media_start_seconds() const {
    return setting("presentationTimeOffset").as_double() / setting("timescale").as_double(1);
  }

 private:
  [[noreturn]] void refuse(std::string_view problem) const { fail(kInvalidPlaylist, path_, problem); }

  pugi::xml_attribute setting(const char* name) const {
    return inherited(representation_, [&](Node node) { return node.child(kind_.c_str()).attribute(name); });
  }

  Node element(const char* name) const {
    return inherited(representation_, [&](Node node) { return node.child(kind_.c_str()).child(name); });
  }

  // A range is FIRST-LAST, and includes both.
  Segment segment(std::string_view uri, std::string_view range = "") const {
    Segment result{folder_.resolve(path_, join_uri(base_, uri))};
    if (range.empty()) return result;
    const size_t dash = range.find('-');
    const std::optional<uint64_t> first = parse_exactly<uint64_t>(range.substr(0, dash));
    const std::optional<uint64_t> last = parse_exactly<uint64_t>(range.substr(dash + 1));
    if (!first || (!range.ends_with('-') && last < first))
      refuse(fmt::format("{:?} is not a range of bytes", range));
    result.offset = *first;
    if (last) result.length = *last - *first + 1;
    return result;
  }

  void add(Segment next) {
    require_room(1);
    period_.segments.push_back(std::move(next));
  }

  void require_room(double count) const {
    if (!(static_cast<double>(period_.segments.size()) + count <= kMaxSegments))
      fail(kPlaylistTooLarge, path_, kMaxSegments, "segments");
  }

  void read_header() {
    if (const Node header = element("Initialization"); !header.empty())
      period_.header = segment(header.attribute("sourceURL").value(), header.attribute("range").value());
  }

  void list_urls(Node list) {
    read_header();
    for (const Node url : list.children("SegmentURL"))
      add(segment(url.attribute("media").value(), url.attribute("mediaRange").value()));
  }

  // Replaces the placeholders of a template, such as $RepresentationID$ and $Number%05d$.
  std::string fill_in(std::string_view pattern, uint64_t number, uint64_t time) const {
    std::string uri;
    for (size_t open = 0; (open = pattern.find('$')) != std::string_view::npos;) {
      if (uri.size() > kMaxUriBytes) fail(kPlaylistTooLarge, path_, kMaxUriBytes, "bytes in a name");
      const size_t close = pattern.find('$', open + 1);
      if (close == std::string_view::npos) refuse("a template has a $ that is not closed");
      const std::string_view word = pattern.substr(open + 1, close - open - 1);
      const std::string_view name = word.substr(0, word.find('%'));
      const std::string_view format = word.substr(name.size());
      const int digits =
          format.size() < 3 ? 1 : parse_exactly<uint8_t>(format.substr(1, format.size() - 2)).value_or(1);
      uri += pattern.substr(0, open);
      pattern.remove_prefix(close + 1);
      if (name.empty()) {
        uri += '$';
      } else if (name == "RepresentationID") {
        uri += representation_.attribute("id").value();
      } else if (name == "Number" || name == "Time" || name == "Bandwidth") {
        const uint64_t bandwidth = representation_.attribute("bandwidth").as_ullong();
        uri += fmt::format("{:0{}}", name == "Number" ? number : name == "Time" ? time : bandwidth, digits);
      } else {
        refuse(fmt::format("a template has the unknown name ${}$", name));
      }
    }
    return uri.append(pattern);
  }

  Segment next_segment(uint64_t time) const {
    const uint64_t number = setting("startNumber").as_ullong(1) + period_.segments.size();
    return segment(fill_in(setting("media").value(), number, time));
  }

  double period_ticks() const {
    const std::optional<double> seconds = length_of(representation_.parent().parent());
    if (!seconds) refuse("it does not say how long a period is");
    return *seconds * setting("timescale").as_double(1);
  }

  void list_template() {
    read_header();
    if (const pugi::xml_attribute header = setting("initialization"); !header.empty())
      period_.header = segment(fill_in(header.value(), /*number=*/0, /*time=*/0));
    const Node timeline = element("SegmentTimeline");
    timeline.empty() ? list_by_duration() : list_timeline(timeline);
  }

  void list_timeline(Node timeline) {
    uint64_t time = 0;
    for (const Node run : timeline.children("S")) {
      time = run.attribute("t").as_ullong(time);
      const uint64_t duration = run.attribute("d").as_ullong();
      if (duration == 0) refuse("a segment of its timeline has no duration");
      double count = run.attribute("r").as_double() + 1;
      if (count <= 0) {  // A negative r repeats up to the next run, or to the period's end.
        const pugi::xml_attribute next = run.next_sibling("S").attribute("t");
        const double end =
            next.empty() ? setting("presentationTimeOffset").as_double() + period_ticks() : next.as_double();
        count = std::ceil((end - static_cast<double>(time)) / static_cast<double>(duration));
      }
      require_room(count);
      for (int64_t i = 0; static_cast<double>(i) < count; ++i, time += duration) add(next_segment(time));
    }
  }

  // Writers round the period's length, and take it from the audio if that is longer. So a segment that would
  // start close to the end counts only if its file exists.
  void list_by_duration() {
    constexpr double kUncertainSeconds = 0.25;
    const uint64_t duration = setting("duration").as_ullong();
    if (duration == 0) refuse("a template has neither a duration nor a timeline");
    const double slack = kUncertainSeconds * setting("timescale").as_double(1);
    const double end = period_ticks();
    require_room(end / static_cast<double>(duration));
    const uint64_t most =
        setting("endNumber").as_ullong(UINT32_MAX) + 1 - setting("startNumber").as_ullong(1);
    for (uint64_t time = 0; static_cast<double>(time) < end + slack && period_.segments.size() < most;
         time += duration) {
      Segment next = next_segment(time);
      if (time > 0 && static_cast<double>(time) >= end - slack && is_absent(next)) break;
      add(std::move(next));
    }
    const Node period = representation_.parent().parent();
    if (!period.previous_sibling("Period").empty() || !period.next_sibling("Period").empty()) return;
    for (; period_.segments.size() > 1 && is_absent(period_.segments.back()); period_.segments.pop_back())
      absent_end_ = {period_.segments.back().path, *length_of(period) - kUncertainSeconds};
  }

  const std::string& path_;
  Folder& folder_;
  Node representation_;
  std::string base_;
  // This names the element that addresses the segments, such as SegmentTemplate.
  std::string kind_;
  Period period_;
  AbsentEnd absent_end_;
};

// Returns the representation in a later period that continues the variant at `index`. They are matched by id
// if the period has all the ids, and otherwise by position.
Node continuation(const std::string& path, const std::vector<Node>& videos,
                  const std::vector<Variant>& variants, size_t index) {
  const auto namesake = [&](const Variant& variant) {
    return std::ranges::find_if(videos,
                                [&](Node video) { return video.attribute("id").value() == variant.id; });
  };
  const auto lacking = std::ranges::find(variants, videos.end(), namesake);
  if (lacking == variants.end()) return *namesake(variants[index]);
  if (videos.size() != variants.size())
    fail(kInvalidPlaylist, path, fmt::format("a period lacks the representation {:?}", lacking->id));
  return videos[index];
}

// Periods may be windows on the same media, as around a place for advertisements. A segment that lies in two
// of them is shown once.
void drop_shared_segments(Period& period, const Period& before) {
  const auto last_shared = std::ranges::find(period.segments, before.segments.back());
  if (last_shared != period.segments.end()) period.segments.erase(period.segments.begin(), last_shared + 1);
}

}  // namespace

std::vector<Variant> read_dash(const std::string& path, Folder& folder) {
  const std::string text = read_text(path);
  pugi::xml_document document;
  if (const pugi::xml_parse_result parsed = document.load_buffer(text.data(), text.size()); !parsed)
    fail(kInvalidPlaylist, path,
         fmt::format("its XML is broken at byte {}: {}", parsed.offset, parsed.description()));
  drop_prefixes(document);
  const Node mpd = document.child("MPD");
  if (mpd.empty()) fail(kInvalidPlaylist, path, "it has no MPD element");
  if (mpd.attribute("type").value() == std::string_view("dynamic")) fail(kLivePlaylist, path);
  check_breadths(path, mpd);

  const std::vector<Node> videos = videos_of(mpd.child("Period"));
  if (videos.size() > kMaxVariants) fail(kPlaylistTooLarge, path, kMaxVariants, "variants");
  std::vector<Variant> variants;
  for (const Node video : videos) {
    const std::string id = video.attribute("id").value();
    if (std::ranges::count(variants, id, &Variant::id) > 0)
      fail(kInvalidPlaylist, path, fmt::format("two representations have the id {:?}", id));
    variants.push_back({.id = id,
                        .path = videos.size() == 1 ? path : fmt::format("{}#{}", path, id),
                        .pixels = int64_t{inherited_attribute(video, "width").as_int()} *
                                  inherited_attribute(video, "height").as_int(),
                        .bandwidth = video.attribute("bandwidth").as_llong(),
                        .playlists = {path}});
  }
  for (size_t i = 0; i < variants.size(); ++i) {
    size_t segments = 0;
    double media_start = 0;
    for (const Node node : mpd.children("Period")) {
      SegmentLister lister(path, folder, continuation(path, videos_of(node), variants, i));
      Period period = lister.list();
      segments += period.segments.size();
      if (segments > kMaxSegments) fail(kPlaylistTooLarge, path, kMaxSegments, "segments");
      const double earlier_start = std::exchange(media_start, lister.media_start_seconds());
      if (!variants[i].periods.empty() && media_start > earlier_start)
        drop_shared_segments(period, variants[i].periods.back());
      if (!period.segments.empty()) variants[i].periods.push_back(std::move(period));
      variants[i].absent_end = lister.absent_end();
    }
  }
  return variants;
}

}  // namespace lockstep::playlist
