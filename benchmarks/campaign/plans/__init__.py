"""Plans that span turns and read the position, as a person who sought a trick would try."""
