"""One function for each thing that Slotwise does. The command line, the library and the editors all call these."""
