"""The analytical test cases of CIE 171:2006, for Lightproof and for two other renderers."""
