"""Runs in Home Assistant's own Python: its core, with the ESPHome and Wyoming integrations and satellites.

Arguments: a folder for its configuration, its own port, and the service's. Each line of standard input is
JSON, with the name of one of `House`'s methods and its arguments. Each line of standard output is a result.
"""

import asyncio
import json
import sys
from pathlib import Path
from types import SimpleNamespace

from home_assistant_devices import WAKE_WORDS, Cloud, EspHome, WyomingSatellite, voice_app
from homeassistant import bootstrap, config_entries, loader
from homeassistant.auth import auth_manager_from_config
from homeassistant.components import assist_pipeline, bluetooth, conversation, labs, zeroconf
from homeassistant.components.network import util as network
from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import entity_registry
from homeassistant.setup import async_setup_component

network.async_get_source_ip = lambda _: "127.0.0.1"  # it would ask for the route to a public address
zeroconf._async_get_zc_args = lambda _: {"interfaces": ["127.0.0.1"], "unicast": True}  # no multicast here


class House:
    async def start(self, folder, port, service):
        hass = self._hass = HomeAssistant(folder)
        hass.config.skip_pip = True
        loader.async_setup(hass)
        hass.config_entries = config_entries.ConfigEntries(hass, {})
        await bootstrap.async_load_base_functionality(hass)
        hass.auth = await auth_manager_from_config(hass, [], [])
        # ESPHome needs Bluetooth, which would take this machine's adapters.
        hass.config.components.add("bluetooth")
        bluetooth.api._get_manager = lambda _: SimpleNamespace(async_remove_scanner=str)
        config = {"http": {"server_host": ["127.0.0.1"], "server_port": int(port)}}
        for domain in ("homeassistant", "http", "labs", "wyoming", "esphome"):
            assert await async_setup_component(hass, domain, config), domain
        await hass.config.async_update(internal_url=f"http://127.0.0.1:{port}")
        await hass.async_start()
        self._cloud, self._satellites = Cloud(), {}
        await self._add("wyoming", int(service))
        await self._add("wyoming", await self._cloud.start())
        await self._assistant("Mia", "stt.voice_mia", "conversation.voice_mia")
        await self._assistant("Mia by cloud", "stt.cloud", "conversation.voice_mia")
        await self._assistant("Cloud", "stt.cloud", conversation.HOME_ASSISTANT_AGENT)

    async def _add(self, domain, port):
        flows = self._hass.config_entries.flow
        step = await flows.async_init(domain, context={"source": "user"})
        step = await flows.async_configure(step["flow_id"], {"host": "127.0.0.1", "port": port})
        assert step["type"] == "create_entry", step
        await self._hass.async_block_till_done()
        return step["result"]

    async def _assistant(self, name, recogniser, agent):
        made = await assist_pipeline.async_create_default_pipeline(self._hass, recogniser, "tts.cloud", name)
        await assist_pipeline.async_update_pipeline(self._hass, made, conversation_engine=agent)

    async def satellite(self, name, assistants, integration="esphome"):
        """Each of the assistants gets the wake word in the same place."""
        device = self._satellites[name] = {"esphome": EspHome, "wyoming": WyomingSatellite}[integration](name)
        entry = await self._add(integration, await device.start())
        await device.joined.wait()
        await asyncio.sleep(1)  # for the answer to reach its menus
        wanted = dict(zip(("pipeline", "pipeline_2"), assistants, strict=False))
        wanted |= dict(zip(("wake_word", "wake_word_2"), WAKE_WORDS, strict=True))
        registry = entity_registry.async_get(self._hass)
        for entity in entity_registry.async_entries_for_config_entry(registry, entry.entry_id):
            if option := wanted.get(entity.unique_id.rpartition("-")[2]):
                choice = {"entity_id": entity.entity_id, "option": option}
                await self._hass.services.async_call("select", "select_option", choice, blocking=True)
        await self._hass.async_block_till_done()

    async def next_generation_voice(self):
        assert await async_setup_component(self._hass, "voice_support", {})
        await labs.async_update_preview_feature(self._hass, "voice_support", "next_generation_voice", True)
        await self._add("voice_support", await voice_app())

    async def say(self, name, sound, words, wake_word):
        """Gives the reply, and whether the satellite listens on. The cloud would hear the `words`."""
        device, self._cloud.transcript = self._satellites[name], words
        sound = await asyncio.to_thread(Path(sound).read_bytes)
        said = await device.hear(sound, wake_word and WAKE_WORDS[wake_word - 1])
        return [said, device.listening]

    async def type(self, text, language):
        result = await conversation.async_converse(
            self._hass, text, None, Context(), language, "conversation.voice_mia"
        )
        return [result.response.speech["plain"]["speech"], result.continue_conversation]

    async def streams_to_the_cloud(self):
        return self._cloud.streams


async def main():
    house = House()
    await house.start(*sys.argv[1:])
    while line := await asyncio.to_thread(sys.stdin.readline):
        method, *arguments = json.loads(line)
        async with asyncio.timeout(60):
            print(json.dumps(await getattr(house, method)(*arguments)), flush=True)


if __name__ == "__main__":
    asyncio.run(main())
