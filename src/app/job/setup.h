// Derives the models, features and plans of a job's renditions from their matches, and again when those
// change.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "app/job/early_index.h"
#include "app/job/rendition.h"
#include "app/job/sessions.h"
#include "app/job/settings.h"
#include "engine/ladder_plan.h"
#include "video/pair/pair_reader.h"

namespace lockstep::job {

class Setup {
 public:
  // `loaded` holds the models of the settings. `inputs` must have a sink for each rendition. All arguments
  // must outlive this object.
  Setup(Settings& settings, const Hooks& hooks, const std::vector<Model>& loaded, video::Inputs& inputs,
        std::span<Rendition> renditions);

  video::Matcher& matcher() { return *matcher_; }

  // Plans the rendition again if its conversions have changed, and returns true if they have.
  bool refresh(size_t rendition);

  struct PlannedGroup : video::Group {
    LadderPlan plan;
  };

  // Divides the renditions into groups that share their reference pictures and their plan.
  std::vector<PlannedGroup> form_groups(std::span<const size_t> renditions) const;

  video::Destination destination_for(size_t rendition) const;

  // Returns the total over all renditions, if the headers or the settings give it.
  std::optional<uint64_t> expected_pairs() const;

 private:
  struct Described {
    // These are the models before describe_encode() has changed their options.
    std::vector<Model> models;
    video::Conversions conversions;
    // The colour spaces are set only if a model converts the pictures.
    std::array<ColourSpace, 2> colours;
    std::vector<Diagnostic> reported;
  };

  void choose_models(const std::vector<Model>& loaded);
  video::MatchRequest match_request(size_t rendition) const;
  void describe(size_t index);
  void select_device();
  void plan_alone(size_t index);
  PlannedGroup plan_group(const std::vector<size_t>& members, size_t groups) const;
  Plan make_plan(std::span<const size_t> members) const;
  WarningSink remembering_sink(size_t index);

  Settings& settings_;
  const Hooks& hooks_;
  video::Inputs& inputs_;
  std::span<Rendition> renditions_;
  std::vector<Described> described_;
  std::optional<video::Matcher> matcher_;
  // The plans name the first unit's device, which is null for the CPU.
  std::vector<Unit> units_;
  std::optional<EarlyIndex> early_index_;
};

}  // namespace lockstep::job
