// Models whose scores can be worked out by hand.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace lockstep {

// Scores `factor` times its one input.
inline nlohmann::json linear_model(const std::string& input = "x", double factor = 1) {
  return {{"model_dict",
           {{"model_type", "LIBSVMNUSVR"},
            {"feature_names", {input}},
            {"norm_type", "none"},
            {"model", "svm_type nu_svr\nkernel_type linear\nnr_class 2\ntotal_sv 1\nrho 0\nSV\n" +
                          std::to_string(factor) + " 1:1 \n"}}}};
}

// The main model has the factor 1.
inline nlohmann::json linear_collection(const std::vector<double>& factors, const std::string& input = "x") {
  nlohmann::json collection{{"0", linear_model(input)}};
  for (const double factor : factors) {
    const std::string number = std::to_string(collection.size());
    collection[number] = linear_model(input, factor);
    collection[number]["model_dict"]["model_type"] = "BOOTSTRAP_LIBSVMNUSVR";
  }
  return collection;
}

}  // namespace lockstep
