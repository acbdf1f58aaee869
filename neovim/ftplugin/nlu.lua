require("slotwise.buffer").set_up("nlu")
