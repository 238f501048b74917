import sys

from xlguess.cli import main

sys.exit(main())
