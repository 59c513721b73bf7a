set(report_scripts common.js shapes.js axes.js plot.js data.js words.js state.js export.js legend.js heat.js verdict.js findings.js table.js timeline_view.js timeline_marks.js timeline_controls.js frame_strip.js timeline.js ladder.js distribution.js scenes.js stage.js viewer_controls.js viewer.js why.js worst.js main.js)
set(curves_scripts common.js shapes.js axes.js plot.js curves.js)
