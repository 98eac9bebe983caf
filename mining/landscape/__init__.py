"""The landscape of a set of profiles: who resembles whom, their clusters, and a map."""
