#include <cmath>
#include <memory>

#include "lockstep/report.h"
#include "model/support.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::string log_of(const ScoreTable& table, LogFormat format, FrameRange pooled = {}) {
  const ScratchFolder folder;
  const File file(std::fopen(folder.path("log").c_str(), "w"), std::fclose);
  write_log(file.get(), table,
            {.format = format, .width = 160, .height = 90, .fps = 76.916, .pooled = pooled});
  return folder.read("log");
}

// Column b has a hole, and the third column is empty.
ScoreTable two_frames() {
  ScoreTable table;
  table.column("long_a", "a").set(0, 1);
  table.column("long_a").set(1, 3);
  table.column("b").set(1, 0.5);
  table.column("unused");
  table.set_aggregate("whole", 40.25);
  return table;
}

std::string log_with_name(const std::string& name, LogFormat format) {
  ScoreTable table;
  table.column(name).set(0, 1);
  return log_of(table, format);
}

TEST(Log, Xml) {
  EXPECT_EQ(log_of(two_frames(), LogFormat::kXml, {0, 1}), std::string("<VMAF version=\"") + version() + R"(">
  <params qualityWidth="160" qualityHeight="90" />
  <fyi fps="76.92" />
  <frames>
    <frame frameNum="0" a="1.000000" />
    <frame frameNum="1" a="3.000000" b="0.500000" />
  </frames>
  <pooled_metrics>
    <metric name="a" min="1.000000" max="3.000000" mean="2.000000" harmonic_mean="1.666667" />
    <metric name="b" />
  </pooled_metrics>
  <aggregate_metrics whole="40.250000" />
</VMAF>
)");
}

TEST(Log, Json) {
  EXPECT_EQ(log_of(two_frames(), LogFormat::kJson, {0, 1}),
            std::string("{\n  \"version\": \"") + version() + R"(",
  "fps": 76.92,
  "frames": [
    {
      "frameNum": 0,
      "metrics": {
        "a": 1.000000
      }
    },
    {
      "frameNum": 1,
      "metrics": {
        "a": 3.000000,
        "b": 0.500000
      }
    }
  ],
  "pooled_metrics": {
    "a": {
      "min": 1.000000,
      "max": 3.000000,
      "mean": 2.000000,
      "harmonic_mean": 1.666667
    },
    "b": {
    }
  },
  "aggregate_metrics": {
    "whole": 40.250000
  }
}
)");
}

TEST(Log, CsvAndSub) {
  EXPECT_EQ(log_of(two_frames(), LogFormat::kCsv), "Frame,a,b,\n0,1.000000,,\n1,3.000000,0.500000,\n");
  EXPECT_EQ(log_of(two_frames(), LogFormat::kSub),
            "{0}{1}frame: 0|a: 1.000000|\n{1}{2}frame: 1|a: 3.000000|b: 0.500000|\n");
}

TEST(Log, KeepsSubsampledRowsUnderTheirOwnNumbersHoweverFarApart) {
  ScoreTable table;
  for (const uint32_t frame : {2U, 3U, 4U, 6U, 4294967295U}) table.column("a").set(frame, 1);
  EXPECT_EQ(log_of(table, LogFormat::kCsv, {0, 6, 3}),
            "Frame,a,\n3,1.000000,\n6,1.000000,\n4294967295,1.000000,\n");
  EXPECT_THAT(log_of(table, LogFormat::kJson), HasSubstr("\"frames\": [\n    {\n      \"frameNum\": 2,"));
}

TEST(Log, JsonHasNullForWhatIsNotFinite) {
  ScoreTable table;
  table.column("a").set(0, INFINITY);
  table.column("b").set(0, NAN);
  EXPECT_THAT(log_of(table, LogFormat::kJson),
              AllOf(HasSubstr("        \"a\": null,        \"b\": null      }\n"),
                    HasSubstr("\"min\": null,\n"), HasSubstr("\"aggregate_metrics\": {\n  }\n")));
  EXPECT_THAT(log_of(table, LogFormat::kXml), HasSubstr("a=\"inf\" b=\"nan\" />"));
}

TEST(Log, NamesStayTextInXml) {
  EXPECT_THAT(log_with_name("a \"<&\n\x01", LogFormat::kXml),
              AllOf(HasSubstr(" a_x0020__x0022__x003C__x0026__x000A__x0001_=\"1"),
                    HasSubstr("name=\"a &quot;&lt;&amp;&#10;_x0001_\"")));
  EXPECT_THAT(log_with_name("4k", LogFormat::kXml), HasSubstr(" _x0034_k="));
  EXPECT_THAT(log_with_name("frameNum", LogFormat::kXml), HasSubstr(" _x0066_rameNum="));
  EXPECT_THAT(log_with_name("qualité_v0.6-画質", LogFormat::kXml), HasSubstr(" qualité_v0.6-画質="));
  EXPECT_THAT(log_with_name("a\xFF€😀", LogFormat::kXml), HasSubstr(" a_xFFFD__x20AC__x1F600_="));
}

TEST(Log, NamesStayTextInTheOtherLogs) {
  EXPECT_THAT(log_with_name("a\"\\\n\xFF", LogFormat::kJson), HasSubstr("\"a\\\"\\\\\\n\uFFFD\": 1"));
  EXPECT_THAT(log_with_name("a,\"b\"", LogFormat::kCsv), StartsWith("Frame,\"a,\"\"b\"\"\",\n"));
  EXPECT_THAT(log_with_name("=1+1", LogFormat::kCsv), StartsWith("Frame,'=1+1,\n"));
  EXPECT_THAT(log_with_name("\t@a", LogFormat::kCsv), StartsWith("Frame,\"'\t@a\",\n"));
  EXPECT_EQ(log_with_name("{y:i}|\n", LogFormat::kSub),
            "{0}{1}frame: 0|_x007B_y:i_x007D__x007C__x000A_: 1.000000|\n");
}

TEST(Log, AFullDiskIsAnError) {
  const File file(std::fopen("/dev/full", "w"), std::fclose);
  ASSERT_TRUE(file);
  EXPECT_THAT(error_of([&] { write_log(file.get(), two_frames(), {}); }), HasSubstr("No space left"));
}

}  // namespace
}  // namespace lockstep
