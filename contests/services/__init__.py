"""Every change to a contest, and the queries that several pages share."""
