"""The `transformer` tagger: a pretrained encoder with joint heads. The only importer of torch."""
