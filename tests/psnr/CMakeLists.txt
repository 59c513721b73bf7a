lockstep_test(psnr SOURCES psnr_test.cc USES lockstep_test_support)
