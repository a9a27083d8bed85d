"""What only the whole game can tell about a text.

`control_flow` says where the script may go from each place. Along it, `string_uses` follows strings through
variables to where they are shown, and `text_windows` finds the window that each message is shown in.
"""
