name: lua
version: 0.1.0
description: Runs an Argo CD health script
