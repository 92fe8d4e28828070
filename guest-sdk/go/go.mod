module kubehale.dev/kubehale

go 1.24
