"""The slide deck: outline, rendering and inspection."""
