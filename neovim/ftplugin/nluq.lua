require("slotwise.buffer").set_up("nluq")
