// The gateway's HTTP calls. A failure comes back as a refusal, like the server's own.

export async function call(path, options) {
  try {
    return await (await fetch(`v1/${path}`, options)).json();
  } catch {
    return { error: { code: 14, message: "The server cannot be reached. Try again." } };
  }
}

export async function send(path, file, fields) {
  const body = new FormData();
  body.set("image", file);
  for (const [name, value] of Object.entries({ ...fields, image_id: file.name })) body.set(name, value);
  return { ...(await call(path, { method: "POST", body })), image_id: file.name };
}

export async function table(results) {
  const body = results.map(({ overlay_jpeg, ...rest }) => JSON.stringify(rest)).join("\n");
  const response = await fetch("v1/table", { method: "POST", body });
  if (!response.ok) throw new Error(response.statusText);
  return response.blob();
}
