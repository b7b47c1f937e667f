// The contract names the server as "/", which under a proxy's path prefix is the wrong place.
const servers = [{ url: new URL(".", location.href).href.slice(0, -1) }];
const contract = await (await fetch("openapi.json")).json();

SwaggerUIBundle({
  spec: { ...contract, servers },
  dom_id: "#docs",
  deepLinking: true,
  validatorUrl: null,
});
