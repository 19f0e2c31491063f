from segtopo.cli import main

raise SystemExit(main())
