lockstep_test(video SOURCES pairing_test.cc pipes_test.cc playlist_test.cc raw_test.cc segments_test.cc y4m_test.cc videos.cc USES lockstep_video)
lockstep_test(match SOURCES alignment_test.cc frame_rate_test.cc pictures_test.cc USES lockstep_video lockstep_test_support)
