#![cfg_attr(fuzzing, no_main)]

kubefit_fuzz::target!(complete);
