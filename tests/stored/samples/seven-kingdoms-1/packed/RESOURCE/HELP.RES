CROWN
Your King
Keep him alive.
~
COINS
Treasury
Spend it wisely.
~
