module acme-widget

go 1.24

require kubehale.dev/kubehale v0.1.0

replace kubehale.dev/kubehale => ../../../guest-sdk/go
