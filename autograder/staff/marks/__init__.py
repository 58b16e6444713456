"""From automatic results and the ledger's decisions to final marks. It touches no graded folder."""
