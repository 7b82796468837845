from droidconc.cli import main

main()
