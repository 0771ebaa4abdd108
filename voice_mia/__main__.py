from voice_mia.cli import main

main()
