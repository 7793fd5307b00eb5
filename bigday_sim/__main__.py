"""`python -m bigday_sim`."""

from bigday_sim.cli.main import main

if __name__ == "__main__":
    main()
