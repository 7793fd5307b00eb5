"""Dice Duel, after Dyskami's Dice Challenge and James Ernest's Button Men, with a roster of our own."""
