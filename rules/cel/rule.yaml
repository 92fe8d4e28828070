name: cel
version: 0.1.0
