"""A campaign's topics, and their stored rankings, pools and documents."""
