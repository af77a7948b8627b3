"""Problems of the Verdict judge, on their own or in a workspace of either layout."""
