#include "support/scoring.h"

#include "core/fail.h"
#include "core/grid.h"

namespace lockstep::test {

Picture make_picture(const Format& format, const std::function<int(int, int, int)>& sample_at) {
  Picture picture = PicturePool(format, format.planes()).take();
  for (int plane = 0; plane < format.planes(); ++plane) {
    store_samples(Grid<int>(format.plane_width(plane), format.plane_height(plane),
                            [&](int x, int y) { return sample_at(x, y, plane); }),
                  picture, plane);
  }
  return picture;
}

Picture flat_picture(const Format& format, int value) {
  return make_picture(format, [=](int /*x*/, int /*y*/, int /*plane*/) { return value; });
}

ScoreTable score_pictures(std::string_view metric, const OptionMap& options,
                          const std::vector<Picture>& reference, const std::vector<Picture>& distorted) {
  Features features;
  features.add(metric, options);
  ScoreTable table;
  Scorer scorer(Plan(features, reference.at(0).format()), table);
  for (uint32_t i = 0; i < reference.size(); ++i) scorer.push(i, reference[i], distorted.at(i));
  scorer.flush();
  return table;
}

std::vector<double> values_of(const ScoreTable& table, std::string_view name) {
  const Column* column = table.find(name);
  if (column == nullptr) fail("there is no column {}", name);
  std::vector<double> values;
  for (auto frame = column->next(0); frame; frame = column->next(*frame + uint64_t{1})) {
    values.push_back(*column->get(*frame));
  }
  return values;
}

std::vector<std::string> log_names(const ScoreTable& table) {
  std::vector<std::string> names;
  for (const Column& column : table.columns()) names.push_back(column.log_name());
  return names;
}

}  // namespace lockstep::test
