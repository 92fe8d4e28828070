name: condition
version: 0.1.0
