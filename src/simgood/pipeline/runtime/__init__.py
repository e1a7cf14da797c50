"""How a job runs: its command line, the server that forks it, and what it used."""
