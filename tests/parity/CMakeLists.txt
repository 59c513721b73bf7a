lockstep_test(parity SOURCES gate_test.cc USES lockstep_parity)
