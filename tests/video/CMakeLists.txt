lockstep_test(video SOURCES pairing_test.cc pipes_test.cc raw_test.cc y4m_test.cc videos.cc USES lockstep_video)
