"""The graded folder as a store: its ledger, its copies of the hand-ins, and its sheets of marks."""
