"""`cardlab mark`: the marking page's server. The page itself is built from frontend/mark/."""
