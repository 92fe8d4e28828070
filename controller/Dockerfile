# From the repository's root: docker build -f controller/Dockerfile -t kubehale-controller:0.1.0 .
FROM rust:1.96-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package kubehale-controller

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /src/target/release/kubehale-controller /usr/local/bin/
ENTRYPOINT ["/usr/local/bin/kubehale-controller"]
