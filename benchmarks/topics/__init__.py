"""The topics of `tan-ntm fit`, beside those of other tools."""
