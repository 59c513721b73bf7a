// Loads a model file, asks for its metrics and predicts with it.
#include "fuzz/fuzzer.h"
#include "lockstep/prediction.h"

namespace lockstep::fuzz {

void try_input(std::string_view bytes) {
  const Model model = Model::from_json(bytes, {.enable_transform = true});
  const auto predict_with = [](const Model& one) {
    for (const double value : {0.0, 0.7}) one.finish(one.raw_score(std::vector(one.inputs().size(), value)));
  };
  predict_with(model);
  for (const Model& member : model.members()) predict_with(member);
  Features features;
  add_features(features, model);
}

}  // namespace lockstep::fuzz
