"""From sound to hypotheses: sources, echo, voice detection, the recognisers and their models."""
