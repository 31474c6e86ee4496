# Regions that the source marks by hand.
