from keypeg.cli import main

main()
