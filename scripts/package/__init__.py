"""Makes the packages that need no Rust or no network, and tries each as a user would."""
