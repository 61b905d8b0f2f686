"""The model behind FastAPI. The photo is the body, which spares parsing a form."""

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from model import predicted

app = FastAPI()


@app.post("/classify")
async def classify(request: Request) -> JSONResponse:
    return JSONResponse(await predicted(await request.body()))
