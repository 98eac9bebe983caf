"""Key Concept Extraction: the few concepts that best sum up an is-a hierarchy."""
